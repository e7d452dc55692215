package jdk.internal.vm.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Stands in for the JDK's annotation at compile time, and is left out of the jar. HotSpot 9 and
 * later obey it on boot classes. Without it the JIT copies the tracer into every traced method.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {}
