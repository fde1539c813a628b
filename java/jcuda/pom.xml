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

  <artifactId>jcuda</artifactId>
  <name>Upsweep JCuda</name>
  <description>The part of JCuda that JCudpp programs and simple kernel launchers call.</description>

  <properties>
    <module.name>io.upsweep.jcuda</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>upsweep</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
