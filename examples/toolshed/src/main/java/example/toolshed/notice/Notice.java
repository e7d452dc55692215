package example.toolshed.notice;

public record Notice(String from, String to, String text) {
}
