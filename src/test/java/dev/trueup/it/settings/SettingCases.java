package dev.trueup.it.settings;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.trueup.it.support.Cluster;
import java.util.Comparator;
import java.util.List;

/** One area's cases for {@link SettingsIT}. Every class of this package that implements it is run. */
public interface SettingCases {
    /** Needs no lab, so that the schema's test can read them too. */
    List<Setting> settings();

    /** Starts, on the installed cluster of cp1, w1 and w2, what the cases need; the lab's end removes it. */
    default void prepare(Cluster cluster) {}

    static List<SettingCases> all() {
        return new ClassFileImporter()
                .importPackagesOf(SettingCases.class).stream()
                        .filter(type -> !type.isInterface() && type.isAssignableTo(SettingCases.class))
                        .sorted(Comparator.comparing(type -> type.getName()))
                        .map(type -> create(type.reflect()))
                        .toList();
    }

    private static SettingCases create(Class<?> type) {
        try {
            return (SettingCases) type.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
