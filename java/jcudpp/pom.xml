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

  <artifactId>jcudpp</artifactId>
  <name>Upsweep JCudpp</name>
  <description>The package jcuda.jcudpp, over Upsweep.</description>

  <properties>
    <module.name>io.upsweep.jcudpp</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>upsweep</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Users of the real JCuda exclude this one. -->
    <dependency>
      <groupId>io.upsweep</groupId>
      <artifactId>jcuda</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
