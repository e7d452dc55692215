package example.toolshed.notice;

import example.toolshed.loan.Loan;
import example.toolshed.loan.Receipt;
import example.toolshed.loan.ToolReturned;
import java.util.Locale;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.MessageSource;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Component
public class Notifier {
    private final Outbox outbox;
    private final MessageSource messages;
    private final String sender;

    public Notifier(Outbox outbox, MessageSource messages, @Value("${shed.notices.sender}") String sender) {
        this.outbox = outbox;
        this.messages = messages;
        this.sender = sender;
    }

    @EventListener
    public void thank(ToolReturned event) {
        Receipt receipt = event.receipt();
        send(event.email(), "notice.returned", event.toolName(), receipt.total().toPlainString(), receipt.currency());
    }

    public void remind(Loan loan) {
        send(loan.getMember().getEmail(), "notice.overdue", loan.getTool().getName(), loan.getDueOn().toString());
    }

    private void send(String to, String key, Object... arguments) {
        outbox.add(new Notice(sender, to, messages.getMessage(key, arguments, Locale.ENGLISH)));
    }
}
