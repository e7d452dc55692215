package platform;

class NightTariffTest extends TariffContract {
    int price(int km) { return Fare.total(km, true); }
}
