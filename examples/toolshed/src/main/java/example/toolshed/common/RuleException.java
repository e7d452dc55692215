package example.toolshed.common;

/** A request that the shed's rules forbid. The code is a key of the message bundle. */
public class RuleException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String code;
    private final String subject;

    public RuleException(String code, String subject) {
        super(code + ": " + subject);
        this.code = code;
        this.subject = subject;
    }

    public String getCode() {
        return code;
    }

    public String getSubject() {
        return subject;
    }
}
