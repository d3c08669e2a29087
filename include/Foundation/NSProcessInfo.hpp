#pragma once

#include "NSNotification.hpp"

namespace NS {

METALLOID_API extern String* const ProcessInfoThermalStateDidChangeNotification;
METALLOID_API extern String* const ProcessInfoPowerStateDidChangeNotification;

struct OperatingSystemVersion {
  Integer majorVersion;
  Integer minorVersion;
  Integer patchVersion;
};

enum ProcessInfoThermalState : Integer {
  ProcessInfoThermalStateNominal,
  ProcessInfoThermalStateFair,
  ProcessInfoThermalStateSerious,
  ProcessInfoThermalStateCritical
};

using ActivityOptions = std::uint64_t;
enum : ActivityOptions {
  ActivityBackground = 0xFF,
  ActivitySuddenTerminationDisabled = 1ULL << 14,
  ActivityAutomaticTerminationDisabled = 1ULL << 15,
  ActivityIdleSystemSleepDisabled = 1ULL << 20,
  ActivityIdleDisplaySleepDisabled = 1ULL << 40,
  ActivityUserInitiated = 0xFFFFFF,
  ActivityUserInitiatedAllowingIdleSystemSleep = ActivityUserInitiated & ~ActivityIdleSystemSleepDisabled,
  ActivityLatencyCritical = 0xFFULL << 32
};

class METALLOID_API ProcessInfo : public Referencing<ProcessInfo> {
public:
  static ProcessInfo* processInfo();

  Array* arguments() const;
  Dictionary* environment() const;
  String* processName() const;
  void setProcessName(const String* name);
  int processIdentifier() const;
  String* globallyUniqueString() const;
  String* hostName() const;
  String* userName() const;
  String* fullUserName() const;

  UInteger processorCount() const;
  UInteger activeProcessorCount() const;
  unsigned long long physicalMemory() const;
  TimeInterval systemUptime() const;
  OperatingSystemVersion operatingSystemVersion() const;
  String* operatingSystemVersionString() const;
  bool isOperatingSystemAtLeastVersion(OperatingSystemVersion version) const;
  bool isiOSAppOnMac() const;
  bool isMacCatalystApp() const;

  ProcessInfoThermalState thermalState() const;
  bool isLowPowerModeEnabled() const;
  Object* beginActivity(ActivityOptions options, const String* reason);
  void endActivity(Object* activity);
  void performActivity(ActivityOptions options, const String* reason, const std::function<void()>& activity);
};

} // namespace NS
