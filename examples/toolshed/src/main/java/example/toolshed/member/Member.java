package example.toolshed.member;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;

@Entity
@Table(name = "members")
public class Member {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    @Column(name = "full_name", nullable = false)
    private String name;

    @Column(nullable = false, unique = true)
    private String email;

    @Enumerated(EnumType.STRING)
    private Plan plan;

    private boolean inducted;

    private BigDecimal balance = BigDecimal.ZERO;

    protected Member() {
    }

    public Member(String name, String email, Plan plan) {
        this.name = name;
        this.email = email;
        this.plan = plan;
    }

    public Long getId() {
        return id;
    }

    public String getName() {
        return name;
    }

    public String getEmail() {
        return email;
    }

    public Plan getPlan() {
        return plan;
    }

    public boolean isInducted() {
        return inducted;
    }

    /** What the member owes. */
    public BigDecimal getBalance() {
        return balance;
    }

    public void induct() {
        inducted = true;
    }

    public void charge(BigDecimal amount) {
        balance = balance.add(amount);
    }
}
