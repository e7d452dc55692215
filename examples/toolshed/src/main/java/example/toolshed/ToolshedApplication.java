package example.toolshed;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** A neighbourhood's library of tools: a catalogue, members, and loans with fees. */
@SpringBootApplication
public class ToolshedApplication {
    public static void main(String[] args) {
        SpringApplication.run(ToolshedApplication.class, args);
    }
}
