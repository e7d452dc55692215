package example.toolshed.catalog;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.query.Param;

public interface ToolRepository extends JpaRepository<Tool, Long> {
    Optional<Tool> findByCode(String code);

    boolean existsByCode(String code);

    List<Tool> findByRetiredFalseOrderByNameAsc();

    List<Tool> findByCategoryAndRetiredFalseOrderByNameAsc(Category category);

    @Query("""
            select t from Tool t
            where lower(t.name) like lower(concat('%', :text, '%'))
              and t.retired = false
            order by t.name
            """)
    List<Tool> search(@Param("text") String text);

    /** The tools that are on the shelf now. */
    @Query("""
            select t from Tool t
            where t.retired = false
              and not exists (select l from Loan l where l.tool = t and l.returnedOn is null)
            order by t.code
            """)
    List<Tool> findAvailable();
}
