package miner;

import java.util.List;
import java.util.stream.Collectors;

/** Writes pom.xml files. */
final class Pom {
    /** The flags of every test JVM: older tests reflect on the JDK, and assume a locale. */
    static final List<String> TEST_FLAGS = List.of(
        "--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.time=ALL-UNNAMED",
        "-Djava.locale.providers=COMPAT,SPI", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC",
        "-Dfile.encoding=UTF-8", "-Djava.awt.headless=true", "-ea", "-Xmx1g",
        "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private Pom() {}

    /** Returns a pom whose dependency:copy puts these artifacts beside it. */
    static String copying(List<String> artifacts) {
        return """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>bench</groupId><artifactId>fetch</artifactId><version>1</version>
              <build><plugins><plugin>
                <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
                <configuration><outputDirectory>.</outputDirectory><artifactItems>
            %s
                </artifactItems></configuration>
              </plugin></plugins></build>
            </project>
            """.formatted(each(artifacts, "<artifactItem>%s</artifactItem>"));
    }

    /** Returns the pom of a bug's project, whose tests are these classes. */
    static String project(Library library, List<String> testClasses) {
        List<String> junit = List.of("org.junit.jupiter:junit-jupiter:5.14.4",
            "org.junit.vintage:junit-vintage-engine:5.14.4", "org.junit.platform:junit-platform-launcher:1.14.4");
        String includes = testClasses.stream().map(c -> "            <include>" + c.replace('.', '/') + ".java</include>")
            .collect(Collectors.joining("\n"));
        return """
            <project xmlns="http://maven.apache.org/POM/4.0.0">
              <modelVersion>4.0.0</modelVersion>
              <groupId>bench</groupId><artifactId>%s</artifactId><version>%s</version>
              <properties>
                <maven.compiler.source>8</maven.compiler.source>
                <maven.compiler.target>8</maven.compiler.target>
                <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
              </properties>
              <dependencies>
            %s
            %s
              </dependencies>
              <build>
                <plugins>
                  <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
                  <plugin>
                    <artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version>
                    <!-- Compile only sources that are newer than their classes. -->
                    <configuration><useIncrementalCompilation>false</useIncrementalCompilation></configuration>
                  </plugin>
                  <plugin>
                    <artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version>
                    <configuration>
                      <argLine>%s</argLine>
                      <includes>
            %s
                      </includes>
                    </configuration>
                  </plugin>
                </plugins>
              </build>
            </project>
            """.formatted(library.name(), library.version(),
                each(library.dependencies(), "<dependency>%s<exclusions><exclusion><groupId>*</groupId>"
                    + "<artifactId>*</artifactId></exclusion></exclusions></dependency>"),
                each(junit, "<dependency>%s<scope>test</scope></dependency>"), String.join(" ", TEST_FLAGS), includes);
    }

    private static String each(List<String> artifacts, String element) {
        return artifacts.stream().map(a -> a.split(":")).map(a -> "    " + element.formatted(
            "<groupId>" + a[0] + "</groupId><artifactId>" + a[1] + "</artifactId><version>" + a[2] + "</version>"
                + (a.length > 3 ? "<classifier>" + a[3] + "</classifier>" : ""))).collect(Collectors.joining("\n"));
    }
}
