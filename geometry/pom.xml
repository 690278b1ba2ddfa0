<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.meridian</groupId>
    <artifactId>meridian</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>meridian-geometry</artifactId>
  <description>Manifolds, Riemannian Robbins-Monro methods, tasks and the per-model learner.</description>

  <dependencies>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-ddense</artifactId>
      <version>${ejml.version}</version>
    </dependency>
    <dependency>
      <groupId>uk.me.berndporr</groupId>
      <artifactId>iirj</artifactId>
      <version>1.7</version>
    </dependency>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-simple</artifactId>
      <version>${ejml.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- Apart from the rest, because javac always warns about an incubating module. -->
          <execution>
            <id>vector-kernels</id>
            <phase>compile</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/vector/java</root>
              </compileSourceRoots>
              <failOnWarning>false</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The tests that reach every kernel, once more on a JVM without the Vector API. -->
          <execution>
            <id>without-vectors</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>-ea</argLine>
              <includes>
                <include>MatrixFunctionsTest</include>
                <include>MethodsTest</include>
                <include>PcaTest</include>
                <include>PreparationTest</include>
              </includes>
              <reportNameSuffix>without-vectors</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The library's sources and Javadoc. On unless -Djars-only, which the launcher passes for a quick build. -->
    <profile>
      <id>package</id>
      <activation>
        <property>
          <name>!jars-only</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.11.3</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
                <configuration>
                  <doclint>all,-missing</doclint>
                  <quiet>true</quiet>
                  <detectOfflineLinks>false</detectOfflineLinks>
                  <javadocExecutable>${java.home}/bin/javadoc</javadocExecutable>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
