<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.upsweep</groupId>
    <artifactId>upsweep-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>upsweep-agent</artifactId>
  <name>Upsweep agent</name>
  <description>Sends an unmodified program's sorts, prefixes and parallel loops to Upsweep.</description>

  <properties>
    <module.name>io.upsweep.agent</module.name>
    <third.party.licences>licenses/*</third.party.licences>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>upsweep-lambda</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>upsweep-agent</finalName>
    <plugins>
      <!-- Where EngineLoader, and no other class loader, finds them. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeGroupIds>io.upsweep,org.ow2.asm</includeGroupIds>
              <excludes>META-INF/**,module-info.class</excludes>
              <overWriteReleases>true</overWriteReleases>
              <outputDirectory>${project.build.outputDirectory}/META-INF/upsweep-agent</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- Before the tests, which start JVMs with it. -->
          <execution>
            <id>default-jar</id>
            <phase>process-test-classes</phase>
          </execution>
        </executions>
        <configuration>
          <!-- Not target itself, whose jars make up the class path in dist/lib. -->
          <outputDirectory>${project.build.directory}/agent</outputDirectory>
          <forceCreation>true</forceCreation>
          <archive>
            <!-- Inflating the natives would take longer than all the rest of a first call. -->
            <compress>false</compress>
            <manifestEntries>
              <Premain-Class>io.upsweep.agent.Agent</Premain-Class>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
