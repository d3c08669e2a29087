#include "metal/commands/diagnostics.hpp"

#include "metal/code/pipeline.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::FunctionLogDebugLocation> : Object {
  explicit State(const check::Violation& found)
      : functionName(makeString(found.function)), url(make<NS::URL>(found.file)), line(found.line),
        column(found.column) {}

  const Ref<NS::String> functionName;
  const Ref<NS::URL> url;
  const NS::UInteger line, column;
};

template <> struct State<MTL::FunctionLog> : Object {
  std::string description() const override { return text; }

  std::string text;
  Ref<NS::String> encoderLabel;
  Ref<MTL::Function> function;
  Ref<MTL::FunctionLogDebugLocation> debugLocation;
};

namespace {

Ref<MTL::Function> kernelNamed(const CommandBuffer& commands, std::string_view name) {
  for (const Ref<NS::Object>& object : commands.held)
    if (const auto* pipeline = stateIf<MTL::ComputePipelineState>(object.get());
        pipeline && pipeline->code.info->name == name)
      return pipeline->source.computeFunction;
  return nullptr;
}

} // namespace

void describeFailure(CommandBuffer& commands) {
  Ref<NS::String> faulted;
  for (const auto& handle : commands.encoderInfos) {
    auto& info = stateOf(handle);
    // The worse of two states has the higher number.
    for (const Step& step : std::span(commands.steps).subspan(info.steps.begin, info.steps.size()))
      info.errorState = std::max(info.errorState, step.outcome);
    if (info.errorState == MTL::CommandEncoderErrorStateFaulted) faulted = info.label();
  }
  if (commands.errorOptions & MTL::CommandBufferErrorOptionEncoderExecutionStatus) {
    std::vector<Ref<NS::Object>> infos(commands.encoderInfos.begin(), commands.encoderInfos.end());
    stateOf(commands.error->userInfo())
        .set(retained(MTL::CommandBufferEncoderInfoErrorKey), make<NS::Array>(std::move(infos)));
  }
  for (const check::Violation& violation : commands.violations) {
    const auto handle = make<MTL::FunctionLog>();
    auto& log = stateOf(handle);
    log.text = violation.text;
    log.encoderLabel = faulted;
    log.function = kernelNamed(commands, violation.kernel);
    if (violation.line != 0) log.debugLocation = make<MTL::FunctionLogDebugLocation>(violation);
    commands.functionLogs.emplace_back(handle);
  }
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

NS::String* const MTL::CommandBufferEncoderInfoErrorKey = immortal(makeString("MTLCommandBufferEncoderInfoErrorKey"));

METALLOID_GETTER(MTL::CommandBufferEncoderInfo, NS::String*, label, autoreleased(self.label()))
METALLOID_GETTER(MTL::CommandBufferEncoderInfo, NS::Array*, debugSignposts,
                 autoreleased(make<NS::Array>(self.signposts)))
METALLOID_GETTER(MTL::CommandBufferEncoderInfo, MTL::CommandEncoderErrorState, errorState, self.errorState)

METALLOID_GETTER(MTL::FunctionLogDebugLocation, NS::String*, functionName, self.functionName.get())
METALLOID_GETTER(MTL::FunctionLogDebugLocation, NS::URL*, URL, self.url.get())
METALLOID_GETTER(MTL::FunctionLogDebugLocation, NS::UInteger, line, self.line)
METALLOID_GETTER(MTL::FunctionLogDebugLocation, NS::UInteger, column, self.column)

METALLOID_GETTER(MTL::FunctionLog, MTL::FunctionLogType, type, FunctionLogTypeValidation)
METALLOID_GETTER(MTL::FunctionLog, NS::String*, encoderLabel, self.encoderLabel.get())
METALLOID_GETTER(MTL::FunctionLog, MTL::Function*, function, self.function.get())
METALLOID_GETTER(MTL::FunctionLog, MTL::FunctionLogDebugLocation*, debugLocation, self.debugLocation.get())

MTL::LogContainer* MTL::CommandBuffer::logs() const {
  return with(this, [](auto& self) {
    const bool hasFailed = self.status == CommandBufferStatusError;
    auto logs = hasFailed ? make<NS::Array>(self.functionLogs) : make<NS::Array>();
    return static_cast<LogContainer*>(autoreleased(std::move(logs)));
  });
}
