package p;

import java.util.*;
import java.util.function.*;

// A line that ends in "//= X" lists the methods that its bytecode belongs to.
public class Shapes<T extends Comparable<T>> implements Comparable<Shapes<T>> {
    static final List<String> NAMES = new ArrayList<>(); //= NAMES
    static { NAMES.add("a"); } //= <clinit>
    int size = NAMES.size(); //= size
    { size++; } //= <init>
    Supplier<String> first = () -> //= first
        NAMES.get(0); //= first
    Shapes() { this(1); } Shapes(int n) { size = n; } //= Shapes() Shapes(int)
    int f(int a) { return 1; } int f(long[] a) { return 2; } //= f(int) f(long[])
    void g(T t) { } <U> void g(U[] u) { } void g(String... s) { } //= g(T) g(U[]) g(String...)
    public int compareTo(Shapes<T> other) { return 0; } //= compareTo(Shapes)
    Object chain(int captured) {
        class Local { Local(int a) { size = captured; } Local(String s) { } } //= Local(int) Local(String)
        return Optional.of(new Object() {
            public String toString() { return "a"; } //= toString()
        }).equals(new Object() {
            public int hashCode() { return new Local(1).hashCode(); } //= hashCode()
        });
    }
    class Inner { Inner() { } Inner(Shapes<T> s) { } } //= Inner() Inner(Shapes)
    enum Op {
        PLUS(1) { //= PLUS
            int apply(int a) { return a; } //= apply(int)
        };
        Op(int n) { } Op(String s) { } //= Op(int) Op(String)
        abstract int apply(int a);
    }
    int pick(Op op) { switch (op) { case PLUS: return 1; default: return 0; } } //= pick(Op)
    record Pair(int a, String b) {
        Pair { Objects.requireNonNull(b); } Pair() { this(0, ""); } //= Pair(int,String) Pair()
    }
    interface Named {
        default String name() { return ""; } //= name()
    }
    static class Implicit { //=
        int n = 4; //= n
    }
    int jumps(int a, List<String> all, boolean b) {
        for (String s : all) { if (a > 0 && !s.isEmpty() || b) a++; }
        while (true) { if (a-- < 0) break; }
        boolean c = a == 2;
        return c ? 1 : 0;
    }
}
