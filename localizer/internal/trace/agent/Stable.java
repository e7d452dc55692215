package jdk.internal.vm.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for the JDK's annotation, as DontInline does. To the JIT, an entry that is set is a constant. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Stable {}
