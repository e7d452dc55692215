package platform;

class DayTariffTest extends TariffContract {
    int price(int km) { return Fare.total(km, false); }
}
