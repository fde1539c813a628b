<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.upsweep</groupId>
    <artifactId>upsweep-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../java/pom.xml</relativePath>
  </parent>

  <artifactId>upsweep-benchmarks</artifactId>
  <name>Upsweep benchmarks</name>
  <description>The JMH benchmarks, and the program that runs and tabulates all benchmarks.</description>

  <properties>
    <module.name>io.upsweep.bench</module.name>
    <maven.install.skip>true</maven.install.skip>
    <jmh.version>1.37</jmh.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>jcudpp</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>upsweep-lambda</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only so that its jar is built first. -->
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>upsweep-agent</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>-Xlint:-processing,-try</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <!-- The group "jobs" times the samples themselves. -->
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.sourceDirectory}</root>
                <root>${project.basedir}/../../samples</root>
              </compileSourceRoots>
              <includes>
                <include>io/**/*.java</include>
                <include>BreadthFirstSearch.java</include>
                <include>ConjugateGradient.java</include>
                <include>GroupByTopK.java</include>
                <include>PageRank.java</include>
                <include>SortMergeJoin.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>io.upsweep,org.ow2.asm</excludeGroupIds>
              <outputDirectory>${project.build.directory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
