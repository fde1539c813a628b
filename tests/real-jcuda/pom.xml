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

  <artifactId>real-jcuda-tests</artifactId>
  <name>JCudpp with the real JCuda</name>
  <description>JCudpp's tests again, and those that need the driver API, with org.jcuda:jcuda.</description>

  <properties>
    <module.name>io.upsweep.jcudpp.tests</module.name>
    <maven.install.skip>true</maven.install.skip>
    <!-- The real JCuda needs a GPU. Without one, only the tests that make no JCuda call run. -->
    <groups>arrays</groups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>jcudpp</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>io.upsweep</groupId>
          <artifactId>jcuda</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>12.6.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../../java/jcudpp/src/test/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <!-- What the bundle takes of JCuda: not its compilers, which are most of its size. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeGroupIds>org.jcuda</includeGroupIds>
              <includes>jcuda/**,lib/libJCuda*</includes>
              <outputDirectory>${project.build.directory}/jcuda</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>gpu</id>
      <activation>
        <file>
          <exists>/dev/nvidiactl</exists>
        </file>
        <property>
          <name>env.UPSWEEP_DEVICE</name>
          <value>!cpu</value>
        </property>
      </activation>
      <properties>
        <groups>any() | none()</groups>
      </properties>
    </profile>
  </profiles>
</project>
