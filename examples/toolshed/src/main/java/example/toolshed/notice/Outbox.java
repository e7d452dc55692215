package example.toolshed.notice;

import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Holds the notices that wait to be sent. */
@Component
public class Outbox {
    private final List<Notice> waiting = new ArrayList<>();

    public synchronized void add(Notice notice) {
        waiting.add(notice);
    }

    public synchronized List<Notice> drain() {
        List<Notice> notices = List.copyOf(waiting);
        waiting.clear();
        return notices;
    }
}
