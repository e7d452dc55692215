package miner;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A Java file as javac parses it, so that answers do not depend on the product's own parser. */
final class Source {
    /** Method numbers are the file's number times this, plus the method's place in the file. */
    static final int METHODS_PER_FILE = 1024;

    record Span(int start, int end) {}

    /**
     * A method with a body. Its owner is named as in source, with the enum constant or field that
     * holds an anonymous class. It is exact unless it lies in another method or holds a class, either
     * of which would blur the answer. Shape is its body apart from comments and layout.
     */
    record Method(String owner, String name, List<String> parameters, boolean exact, String shape,
            Span parameterList, Span body, int entry, int line, int endLine) {
        String key() {
            return owner + "#" + name + "(" + String.join(",", parameters) + ")";
        }
    }

    private static final Pattern TYPE_NOISE = Pattern.compile("<.*>|@\\w+|\\w+\\.(?=\\w)|\\s");

    final String path;
    final String text;
    final List<Method> methods = new ArrayList<>();
    private final List<String> imports = new ArrayList<>();
    private final int packageEnd;

    Source(String path, String text) throws IOException {
        this.path = path;
        this.text = text;
        JavacTask task = Javac.parser(path, text);
        CompilationUnitTree unit = task.parse().iterator().next();
        Scanner scanner = new Scanner(unit, Trees.instance(task).getSourcePositions());
        packageEnd = unit.getPackage() == null ? 0 : scanner.span(unit.getPackage()).end();
        for (ImportTree line : unit.getImports()) {
            imports.add(line.toString().strip());
        }
        scanner.scan(unit.getTypeDecls(), String.valueOf(unit.getPackageName()));
    }

    /** Returns the one exact method with this key, or null. */
    Method find(String key) {
        List<Method> found = methods.stream().filter(m -> m.key().equals(key)).toList();
        return found.size() == 1 && found.get(0).exact() ? found.get(0) : null;
    }

    /** Returns this file with the parameters and body that a method had in old, and their imports. */
    Source putBack(String key, Source old) throws IOException {
        Method now = find(key);
        Method then = old.find(key);
        if (now == null || then == null) {
            throw new IOException(path + " lacks " + key + " in one of the two releases");
        }
        String body = old.slice(then.body());
        StringBuilder out = new StringBuilder(text);
        out.replace(now.body().start(), now.body().end(), body);
        out.replace(now.parameterList().start(), now.parameterList().end(), old.slice(then.parameterList()));
        for (String line : old.imports) {
            String name = line.substring(line.lastIndexOf('.') + 1, line.length() - 1);
            boolean used = Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(body).find();
            if (used && imports.stream().noneMatch(have -> have.endsWith("." + name + ";"))) {
                out.insert(packageEnd, "\n" + line);
            }
        }
        return new Source(path, out.toString());
    }

    /** Returns the text with a call to {@link Probe} at the start of each method. */
    String probed(int file) {
        StringBuilder out = new StringBuilder(text);
        for (int i = methods.size() - 1; i >= 0; i--) {
            out.insert(methods.get(i).entry(), "miner.Probe.hit(" + (file * METHODS_PER_FILE + i) + ");");
        }
        return out.toString();
    }

    private String slice(Span span) {
        return text.substring(span.start(), span.end());
    }

    private final class Scanner extends TreeScanner<Void, String> {
        private final CompilationUnitTree unit;
        private final SourcePositions positions;
        private int depth;
        private int classes;

        Scanner(CompilationUnitTree unit, SourcePositions positions) {
            this.unit = unit;
            this.positions = positions;
        }

        Span span(Tree tree) {
            return new Span((int) positions.getStartPosition(unit, tree), (int) positions.getEndPosition(unit, tree));
        }

        @Override
        public Void visitClass(ClassTree tree, String owner) {
            classes++;
            return scan(tree.getMembers(), tree.getSimpleName().length() == 0 ? owner : owner + "." + tree.getSimpleName());
        }

        @Override
        public Void visitVariable(VariableTree tree, String owner) {
            return scan(tree.getInitializer(), owner + "." + tree.getName());
        }

        @Override
        public Void visitMethod(MethodTree tree, String owner) {
            if (tree.getBody() == null) {
                return null;
            }
            int before = classes;
            depth++;
            scan(tree.getBody(), owner);
            depth--;
            Method method = describe(tree, owner, depth == 0 && classes == before);
            int at = methods.size();
            while (at > 0 && methods.get(at - 1).entry() > method.entry()) {
                at--;
            }
            methods.add(at, method);
            return null;
        }

        private Method describe(MethodTree tree, String owner, boolean exact) {
            Span body = span(tree.getBody());
            boolean constructor = tree.getReturnType() == null;
            int entry = body.start() + 1;
            List<? extends StatementTree> statements = tree.getBody().getStatements();
            if (constructor && !statements.isEmpty() && statements.get(0).toString().matches("(?s)([\\w.]+\\.)?(this|super)\\(.*")) {
                entry = span(statements.get(0)).end();
            }
            List<? extends VariableTree> list = tree.getParameters();
            Span parameterList = list.isEmpty() ? new Span(body.start(), body.start())
                : new Span(span(list.get(0)).start(), span(list.get(list.size() - 1)).end());
            return new Method(owner, constructor ? owner.substring(owner.lastIndexOf('.') + 1) : tree.getName().toString(),
                list.stream().map(p -> TYPE_NOISE.matcher(p.getType().toString()).replaceAll("")).toList(), exact,
                tree.getBody().toString().replace("final ", "").replaceAll("\\s+", " "), parameterList, body, entry,
                (int) unit.getLineMap().getLineNumber(span(tree).start()), (int) unit.getLineMap().getLineNumber(body.end() - 1));
        }
    }
}
