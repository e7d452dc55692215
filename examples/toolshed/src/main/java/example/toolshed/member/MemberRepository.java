package example.toolshed.member;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

public interface MemberRepository extends JpaRepository<Member, Long> {
    Optional<Member> findByEmailIgnoreCase(String email);

    List<Member> findByBalanceGreaterThanOrderByBalanceDesc(BigDecimal amount);

    long countByPlan(Plan plan);
}
