package miner;

import java.io.IOException;

/** One token of a file, and what stands in its place. Lines count from 1, and columns from 0. */
record Slip(String file, int line, int column, String from, String to) {
    int offset(Source source) {
        return source.text.lines().limit(line - 1).mapToInt(String::length).sum() + breaksBefore(source.text) + column;
    }

    private int breaksBefore(String text) {
        return (line - 1) * (text.contains("\r\n") ? 2 : 1);
    }

    /** Returns the method that holds it, or null if that is not one method, or the token is not there. */
    Source.Method method(Source source) {
        int at = offset(source);
        return source.methods.stream().filter(m -> m.body().start() < at && at < m.body().end() && source.find(m.key()) != null)
            .filter(m -> source.text.startsWith(from, at)).findFirst().orElse(null);
    }

    Source put(Source source) throws IOException {
        if (method(source) == null) {
            throw new IOException(file + " has no " + from + " on line " + line);
        }
        int at = offset(source);
        return new Source(source.path, new StringBuilder(source.text).replace(at, at + from.length(), to).toString());
    }
}
