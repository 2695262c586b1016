<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>muster-actors</artifactId>
  <description>Sharded entities, the leader, scheduler workers and each server's view.</description>

  <dependencies>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-persistence</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-cluster-sharding-typed_2.13</artifactId>
      <exclusions>
        <!-- Only durable distributed data needs it, which sharding uses to remember entities. Muster's need not be. -->
        <exclusion>
          <groupId>org.lmdbjava</groupId>
          <artifactId>lmdbjava</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-persistence-typed_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-slf4j_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-protocol</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>muster</groupId>
      <artifactId>muster-persistence</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-actor-testkit-typed_2.13</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
