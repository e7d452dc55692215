package testng;

public class Fare {
    public static int total(int km, boolean night) {
        return 200 + km * 50 + (night ? extra(km) : 0);
    }

    static int extra(int km) {
        return 100 - km * 10; // The fault: it should add. Only the tests that fail get here.
    }
}
