package example.toolshed.loan;

import example.toolshed.catalog.Tool;
import example.toolshed.member.Member;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

@Entity
@Table(name = "loans")
public class Loan {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    @ManyToOne(optional = false)
    @JoinColumn(name = "tool_id")
    private Tool tool;

    @ManyToOne(optional = false)
    @JoinColumn(name = "member_id")
    private Member member;

    private LocalDate startedOn;

    private LocalDate dueOn;

    private LocalDate returnedOn;

    private int renewals;

    protected Loan() {
    }

    public Loan(Tool tool, Member member, LocalDate startedOn, LocalDate dueOn) {
        this.tool = tool;
        this.member = member;
        this.startedOn = startedOn;
        this.dueOn = dueOn;
    }

    public Long getId() {
        return id;
    }

    public Tool getTool() {
        return tool;
    }

    public Member getMember() {
        return member;
    }

    public LocalDate getStartedOn() {
        return startedOn;
    }

    public LocalDate getDueOn() {
        return dueOn;
    }

    public int getRenewals() {
        return renewals;
    }

    public boolean isOpen() {
        return returnedOn == null;
    }

    public long daysLate(LocalDate today) {
        return Math.max(0, ChronoUnit.DAYS.between(dueOn, today));
    }

    void renew(LocalDate newDueOn) {
        dueOn = newDueOn;
        renewals++;
    }

    void close(LocalDate today) {
        returnedOn = today;
    }
}
