package example.toolshed.member;

import example.toolshed.common.RuleException;
import example.toolshed.loan.LoanService;
import jakarta.validation.Valid;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.validation.BindingResult;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

@Controller
@RequestMapping("/members")
public class MemberController {
    private static final String FORM_VIEW = "members/signup";

    private final MemberService members;
    private final LoanService loans;

    public MemberController(MemberService members, LoanService loans) {
        this.members = members;
        this.loans = loans;
    }

    @ModelAttribute("plans")
    Plan[] plans() {
        return Plan.values();
    }

    @GetMapping("/new")
    String form(Model model) {
        model.addAttribute("form", new SignUpForm());
        return FORM_VIEW;
    }

    @PostMapping("/new")
    String signUp(@Valid @ModelAttribute("form") SignUpForm form, BindingResult errors, RedirectAttributes redirect) {
        if (errors.hasErrors()) {
            return FORM_VIEW;
        }
        try {
            Member member = members.signUp(form);
            redirect.addFlashAttribute("welcome", true);
            return "redirect:/members/" + member.getId();
        } catch (RuleException e) {
            errors.rejectValue("email", e.getCode(), new Object[] {e.getSubject()}, null);
            return FORM_VIEW;
        }
    }

    @GetMapping("/{id}")
    String account(@PathVariable long id, Model model) {
        model.addAttribute("member", members.byId(id));
        model.addAttribute("loans", loans.openLoans(id));
        return "members/account";
    }
}
