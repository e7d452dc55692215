package example.toolshed.member;

/** What a member subscribes to. */
public enum Plan {
    BASIC(2, 0),
    PLUS(4, 25),
    TRADE(8, 10);

    private final int maxLoans;
    private final int discountPercent;

    Plan(int maxLoans, int discountPercent) {
        this.maxLoans = maxLoans;
        this.discountPercent = discountPercent;
    }

    public int maxLoans() {
        return maxLoans;
    }

    public int discountPercent() {
        return discountPercent;
    }
}
