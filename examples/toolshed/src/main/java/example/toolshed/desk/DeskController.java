package example.toolshed.desk;

import example.toolshed.loan.LoanRepository;
import example.toolshed.loan.LoanService;
import example.toolshed.member.MemberService;
import example.toolshed.notice.Notifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;

/** The page of the volunteer at the desk. */
@Controller
public class DeskController {
    private final LoanService loans;
    private final LoanRepository history;
    private final MemberService members;
    private final Notifier notifier;

    @Value("${shed.desk.favourites:5}")
    private int favourites;

    public DeskController(LoanService loans, LoanRepository history, MemberService members, Notifier notifier) {
        this.loans = loans;
        this.history = history;
        this.members = members;
        this.notifier = notifier;
    }

    @GetMapping("/desk")
    String desk(Model model) {
        model.addAttribute("overdue", loans.overdue());
        model.addAttribute("debtors", members.debtors());
        model.addAttribute("favourites", history.mostBorrowed(favourites));
        return "desk";
    }

    @PostMapping("/desk/reminders")
    String remind() {
        loans.overdue().forEach(notifier::remind);
        return "redirect:/desk";
    }
}
