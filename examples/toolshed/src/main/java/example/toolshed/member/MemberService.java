package example.toolshed.member;

import example.toolshed.common.NotFoundException;
import example.toolshed.common.RuleException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.WordUtils;
import org.apache.commons.validator.routines.EmailValidator;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class MemberService {
    private final MemberRepository members;

    public MemberService(MemberRepository members) {
        this.members = members;
    }

    @Transactional
    public Member signUp(SignUpForm form) {
        String email = form.getEmail().strip().toLowerCase(Locale.ROOT);
        // Unlike the form's check, this one knows which top-level domains exist.
        if (!EmailValidator.getInstance().isValid(email)) {
            throw new RuleException("member.undeliverable", email);
        }
        if (members.findByEmailIgnoreCase(email).isPresent()) {
            throw new RuleException("member.duplicate", email);
        }
        String name = WordUtils.capitalizeFully(form.getName().strip(), ' ', '-');
        return members.save(new Member(name, email, form.getPlan()));
    }

    public Member byId(long id) {
        return members.findById(id).orElseThrow(() -> new NotFoundException("member", id));
    }

    public List<Member> debtors() {
        return members.findByBalanceGreaterThanOrderByBalanceDesc(BigDecimal.ZERO);
    }
}
