package example.toolshed.member;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.when;

import example.toolshed.Fixtures;
import example.toolshed.common.RuleException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class MemberServiceTest {
    @Mock
    private MemberRepository members;

    private static SignUpForm form(String name, String email) {
        SignUpForm form = new SignUpForm();
        form.setName(name);
        form.setEmail(email);
        return form;
    }

    @Test
    void tidiesNameAndAddress() {
        when(members.save(any())).thenAnswer(call -> call.getArgument(0));

        Member member = new MemberService(members).signUp(form(" mary-ann LEE", "Mary@Example.org"));

        assertThat(member.getName()).isEqualTo("Mary-Ann Lee");
        assertThat(member.getEmail()).isEqualTo("mary@example.org");
        assertThat(member.getPlan()).isEqualTo(Plan.BASIC);
        assertThat(member.getBalance()).isZero();
    }

    @Test
    void refusesASecondAccount() {
        when(members.findByEmailIgnoreCase("ben@example.org")).thenReturn(Optional.of(Fixtures.ben()));

        assertThatThrownBy(() -> new MemberService(members).signUp(form("Ben", "ben@example.org")))
                .isInstanceOf(RuleException.class);
    }
}
