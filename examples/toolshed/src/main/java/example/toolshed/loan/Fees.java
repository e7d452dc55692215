package example.toolshed.loan;

public final class Fees {
    /** No late fee is higher, in euros. */
    public static final int LATE_FEE_CAP = 30;
    /** A member who owes more, in euros, cannot borrow. */
    public static final int CREDIT_LIMIT = 20;
    public static final String CURRENCY = "EUR";

    private Fees() {
    }
}
