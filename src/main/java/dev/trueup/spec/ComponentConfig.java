package dev.trueup.spec;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The top-level fields of a component's configuration: those of Kubernetes 1.37, which include all of 1.31's. */
public record ComponentConfig(String kind, SortedMap<String, Shape> fields) {
    /** What a field holds. */
    public enum Shape {
        BOOLEAN,
        INTEGER,
        NUMBER,
        TEXT,
        DURATION,
        TEXT_LIST,
        LIST,
        TEXT_MAP,
        BOOLEAN_MAP,
        MAP,
        ANY
    }

    public static final ComponentConfig KUBELET = of(
            "KubeletConfiguration",
            List.of(
                    Map.entry(Shape.TEXT, """
                    address apiVersion cgroupDriver cgroupRoot clusterDomain
                    configMapAndSecretChangeDetectionStrategy containerLogMaxSize containerRuntimeEndpoint
                    contentType cpuManagerPolicy hairpinMode healthzBindAddress
                    imagePullCredentialsVerificationPolicy imageServiceEndpoint kind kubeReservedCgroup
                    kubeletCgroups memoryManagerPolicy memoryReservationPolicy podCIDR podLogsDir providerID
                    reservedSystemCPUs resolvConf showHiddenMetricsForVersion staticPodPath staticPodURL
                    systemCgroups systemReservedCgroup tlsCertFile tlsMinVersion tlsPrivateKeyFile
                    topologyManagerPolicy topologyManagerScope volumePluginDir
                    """),
                    Map.entry(Shape.BOOLEAN, """
                    cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach
                    enableDebugFlagsHandler enableDebuggingHandlers enableProfilingHandler enableServer
                    enableSystemLogHandler enableSystemLogQuery failCgroupV1 failSwapOn kernelMemcgNotification
                    localStorageCapacityIsolation makeIPTablesUtilChains mergeDefaultEvictionSettings
                    protectKernelDefaults registerNode rotateCertificates runOnce seccompDefault serializeImagePulls
                    serverTLSBootstrap singleProcessOOMKill
                    """),
                    Map.entry(Shape.DURATION, """
                    containerLogMonitorInterval cpuCFSQuotaPeriod cpuManagerReconcilePeriod
                    evictionPressureTransitionPeriod fileCheckFrequency httpCheckFrequency imageMaximumGCAge
                    imageMinimumGCAge nodeStatusReportFrequency nodeStatusUpdateFrequency runtimeRequestTimeout
                    shutdownGracePeriod shutdownGracePeriodCriticalPods streamingConnectionIdleTimeout syncFrequency
                    volumeStatsAggPeriod
                    """),
                    Map.entry(Shape.MAP, """
                    authentication authorization crashLoopBackOff logging memorySwap staticPodURLHeader tracing
                    userNamespaces
                    """),
                    Map.entry(Shape.INTEGER, """
                    containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS evictionMaxPodGracePeriod
                    healthzPort imageGCHighThresholdPercent imageGCLowThresholdPercent iptablesDropBit
                    iptablesMasqueradeBit kubeAPIBurst kubeAPIQPS maxOpenFiles maxParallelImagePulls maxPods
                    nodeLeaseDurationSeconds nodeStatusMaxImages oomScoreAdj podPidsLimit podsPerCore port
                    readOnlyPort registryBurst registryPullQPS
                    """),
                    Map.entry(Shape.TEXT_LIST, """
                    allowedUnsafeSysctls clusterDNS enforceNodeAllocatable preloadedImagesVerificationAllowlist
                    tlsCipherSuites
                    """),
                    Map.entry(Shape.LIST, """
                    registerWithTaints reservedMemory shutdownGracePeriodByPodPriority tlsCurvePreferences
                    """),
                    Map.entry(Shape.TEXT_MAP, """
                    cpuManagerPolicyOptions defaultPodSysctls evictionHard evictionMinimumReclaim evictionSoft
                    evictionSoftGracePeriod kubeReserved qosReserved systemReserved topologyManagerPolicyOptions
                    """),
                    Map.entry(Shape.BOOLEAN_MAP, "featureGates"),
                    Map.entry(Shape.NUMBER, "memoryThrottlingFactor")));

    public static final ComponentConfig KUBE_PROXY = of(
            "KubeProxyConfiguration",
            List.of(
                    Map.entry(Shape.TEXT, """
                    apiVersion bindAddress clusterCIDR detectLocalMode healthzBindAddress hostnameOverride kind
                    metricsBindAddress mode portRange showHiddenMetricsForVersion
                    """),
                    Map.entry(Shape.BOOLEAN_MAP, "featureGates"),
                    Map.entry(Shape.MAP, """
                    clientConnection conntrack detectLocal iptables ipvs logging nftables winkernel
                    """),
                    Map.entry(Shape.BOOLEAN, "bindAddressHardFail enableProfiling windowsRunAsService"),
                    Map.entry(Shape.TEXT_LIST, "nodePortAddresses"),
                    Map.entry(Shape.INTEGER, "oomScoreAdj"),
                    Map.entry(Shape.DURATION, "configSyncPeriod")));

    private static ComponentConfig of(String kind, List<Map.Entry<Shape, String>> namesByShape) {
        SortedMap<String, Shape> fields = new TreeMap<>();
        for (var names : namesByShape) {
            Arrays.stream(names.getValue().strip().split("\\s+")).forEach(name -> fields.put(name, names.getKey()));
        }
        return new ComponentConfig(kind, Collections.unmodifiableSortedMap(fields));
    }

    /** The key in the letter case that Kubernetes insists on, if it is a known field. */
    public String spelling(String key) {
        return fields.keySet().stream()
                .filter(key::equalsIgnoreCase)
                .findFirst()
                .orElse(key);
    }
}
