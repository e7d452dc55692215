package example.toolshed.common;

import java.util.List;
import java.util.Locale;
import org.springframework.context.MessageSource;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Turns the API's exceptions into problem details. */
@RestControllerAdvice(annotations = RestController.class)
public class ApiErrors {
    private final MessageSource messages;

    public ApiErrors(MessageSource messages) {
        this.messages = messages;
    }

    @ExceptionHandler(RuleException.class)
    ProblemDetail brokenRule(RuleException e, Locale locale) {
        String detail = messages.getMessage(e.getCode(), new Object[] {e.getSubject()}, locale);
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, detail);
        problem.setProperty("code", e.getCode());
        return problem;
    }

    @ExceptionHandler(MethodArgumentNotValidException.class)
    ProblemDetail invalid(MethodArgumentNotValidException e) {
        ProblemDetail problem = ProblemDetail.forStatus(HttpStatus.BAD_REQUEST);
        List<String> fields = e.getFieldErrors().stream().map(FieldError::getField).distinct().sorted().toList();
        problem.setProperty("fields", fields);
        return problem;
    }
}
