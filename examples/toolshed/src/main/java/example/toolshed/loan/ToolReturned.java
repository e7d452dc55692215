package example.toolshed.loan;

/** Published when a loan ends. */
public record ToolReturned(String email, String toolName, Receipt receipt) {
}
