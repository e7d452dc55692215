package example.toolshed.catalog;

public enum Category {
    GARDEN(false),
    HAND(false),
    POWER(true),
    LADDER(true);

    private final boolean needsInduction;

    Category(boolean needsInduction) {
        this.needsInduction = needsInduction;
    }

    /** Whether a member must have had the safety induction to borrow such a tool. */
    public boolean needsInduction() {
        return needsInduction;
    }
}
