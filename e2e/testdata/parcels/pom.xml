<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>parcels</artifactId>
  <version>1.0</version>

  <properties>
    <kotlin.version>2.1.21</kotlin.version>
    <kotlin.compiler.jvmTarget>17</kotlin.compiler.jvmTarget>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>org.junit</groupId><artifactId>junit-bom</artifactId><version>5.14.4</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-stdlib</artifactId><version>${kotlin.version}</version></dependency>
    <dependency><groupId>org.jetbrains.kotlinx</groupId><artifactId>kotlinx-coroutines-core-jvm</artifactId><version>1.8.0</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-test-junit5</artifactId><version>${kotlin.version}</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin>
        <groupId>org.jetbrains.kotlin</groupId>
        <artifactId>kotlin-maven-plugin</artifactId>
        <version>${kotlin.version}</version>
        <executions>
          <execution>
            <id>compile</id><phase>process-sources</phase><goals><goal>compile</goal></goals>
            <configuration><sourceDirs><dir>src/main/kotlin</dir><dir>src/main/java</dir></sourceDirs></configuration>
          </execution>
          <execution>
            <id>test-compile</id><phase>process-test-sources</phase><goals><goal>test-compile</goal></goals>
            <configuration><sourceDirs><dir>src/test/kotlin</dir><dir>src/test/java</dir></sourceDirs></configuration>
          </execution>
        </executions>
      </plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>frameworks</id>
      <activation><file><exists>src/test/kotlin/post/TariffSpecTest.kt</exists></file></activation>
      <dependencies>
        <dependency><groupId>io.kotest</groupId><artifactId>kotest-runner-junit5-jvm</artifactId><version>5.9.1</version><scope>test</scope></dependency>
        <dependency><groupId>io.mockk</groupId><artifactId>mockk-jvm</artifactId><version>1.14.2</version><scope>test</scope></dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
