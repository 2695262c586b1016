<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>muster-scheduler</artifactId>
  <description>Pure placement: cluster state and an evaluation in, a plan out.</description>

  <dependencies>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-protocol</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
  </dependencies>
</project>
