package io.meridian.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, as a user sees it. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("browser.patience", 40));

    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root otherwise.
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
        show(1200, 760, "light");
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() ->
                        new IllegalStateException(program + " is not on the PATH; on Debian, install chromium-driver"));
    }

    void show(int width, int height, String theme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1.5, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
    }

    void open(Object address) {
        driver.get("about:blank");
        driver.get(address.toString());
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void click(String selector) {
        driver.findElement(By.cssSelector(selector)).click();
    }

    /** Moves the pointer so many pixels from an element's centre. */
    void point(String selector, int right, int down) {
        new Actions(driver)
                .moveToElement(driver.findElement(By.cssSelector(selector)), right, down)
                .perform();
    }

    /** Searches by the keyboard, and takes the first hit. */
    void choose(String model) {
        driver.executeScript("document.activeElement.blur()");
        press("/", model);
        await("#row-0 b", model::equals);
        press(Keys.ENTER);
        await("#name", model::equals);
    }

    /** An expression's value for each visible element {@code e} that the selector finds. */
    List<String> each(String selector, String expression) {
        String script =
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => String("
                        + expression + "))";
        return ((List<?>) driver.executeScript(script, selector))
                .stream().map(String::valueOf).toList();
    }

    /** The visible text of what the selector finds, joined by bars. */
    String text(String selector) {
        return String.join("|", each(selector, "e.textContent"));
    }

    void await(String selector, String part) {
        await(selector, text -> text.contains(part));
    }

    void await(String selector, Predicate<String> wanted) {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (String text = text(selector); !wanted.test(text); text = text(selector)) {
            assertThat(Instant.now())
                    .as("waiting on %s, which shows '%s'", selector, text)
                    .isBefore(deadline);
            driver.executeAsyncScript("requestAnimationFrame(() => setTimeout(arguments[0], 30))");
        }
    }

    /** The errors in the console since the last call. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    /** For a person to look at. */
    void photograph(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
