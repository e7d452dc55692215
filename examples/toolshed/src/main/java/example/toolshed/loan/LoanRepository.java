package example.toolshed.loan;

import example.toolshed.catalog.Tool;
import example.toolshed.member.Member;
import java.time.LocalDate;
import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.query.Param;

public interface LoanRepository extends JpaRepository<Loan, Long> {
    boolean existsByToolAndReturnedOnIsNull(Tool tool);

    long countByMemberAndReturnedOnIsNull(Member member);

    List<Loan> findByMemberIdAndReturnedOnIsNullOrderByDueOn(long memberId);

    @Query("select l from Loan l where l.returnedOn is null and l.dueOn < :today order by l.dueOn")
    List<Loan> findOverdue(@Param("today") LocalDate today);

    @Query(nativeQuery = true, value = """
            select t.name as name, count(*) as loans
            from loans l join tools t on t.id = l.tool_id
            group by t.name
            order by count(*) desc, t.name
            limit :size
            """)
    List<Popularity> mostBorrowed(@Param("size") int size);

    /** How often a tool has been lent. */
    interface Popularity {
        String getName();

        long getLoans();
    }
}
