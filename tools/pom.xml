<?xml version="1.0" encoding="UTF-8"?>
<!-- Fetches the Java programs that tools/lint and tools/bundle use into build/tools. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.upsweep</groupId>
  <artifactId>upsweep-tools</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.puppycrawl.tools</groupId>
      <artifactId>checkstyle</artifactId>
      <version>12.3.1</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>dependency:copy dependency:copy-dependencies</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <outputDirectory>../build/tools/checkstyle</outputDirectory>
          <markersDirectory>../build/tools/markers</markersDirectory>
          <artifactItems>
            <artifactItem>
              <groupId>com.google.googlejavaformat</groupId>
              <artifactId>google-java-format</artifactId>
              <version>1.28.0</version>
              <classifier>all-deps</classifier>
              <outputDirectory>../build/tools</outputDirectory>
              <destFileName>google-java-format.jar</destFileName>
            </artifactItem>
            <artifactItem>
              <groupId>org.junit.platform</groupId>
              <artifactId>junit-platform-console-standalone</artifactId>
              <version>1.14.5</version>
              <outputDirectory>../build/tools</outputDirectory>
              <destFileName>junit-console.jar</destFileName>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
