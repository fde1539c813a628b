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

  <artifactId>upsweep</artifactId>
  <name>Upsweep</name>
  <description>Devices, arrays, plans and the native library.</description>

  <properties>
    <module.name>io.upsweep</module.name>
    <!-- Where CMake's target upsweep_natives leaves the libraries. -->
    <upsweep.natives>${upsweep.root}/build/natives</upsweep.natives>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${upsweep.natives}</directory>
        <targetPath>io/upsweep/internal</targetPath>
      </resource>
      <resource>
        <directory>${upsweep.root}</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>licenses/*</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <!-- The natives of another build folder may be older than those of the last one. -->
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <configuration>
          <overwrite>true</overwrite>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireFilesSize>
                      <maxsize>40000000</maxsize>
                    </requireFilesSize>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
