package platform;

class SundayTariffTest extends TariffContract {
    int price(int km) { return Fare.total(km, false); }
}
