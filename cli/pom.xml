<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>muster-cli</artifactId>
  <description>The muster command, agent configuration, and the wiring of the other modules.</description>

  <dependencies>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-hcl</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-persistence</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-actors</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-http</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-client</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>
</project>
