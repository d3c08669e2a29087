#include "calling/program.hpp"

#include <cctype>

namespace metalloid::calling {
namespace {

MTL::LanguageVersion versionNamed(const std::string& name) {
  if (name.size() != 3 || !std::isdigit(name[0]) || name[1] != '.' || !std::isdigit(name[2]))
    throw std::invalid_argument("'" + name + "' is not a language version, such as 3.1");
  return MTL::LanguageVersion((name[0] - '0') << 16 | (name[2] - '0'));
}

bool isCompiled(const std::string& path) { return path.ends_with(".metallib") || path.ends_with(".air"); }

NS::Array* arrayOf(const std::vector<std::string>& texts) {
  std::vector<const NS::Object*> strings;
  strings.reserve(texts.size());
  for (const std::string& text : texts) strings.push_back(string(text));
  return NS::Array::array(strings.data(), strings.size());
}

NS::SharedPtr<MTL::CompileOptions> optionsFor(const CompileSettings& settings) {
  auto options = NS::TransferPtr(MTL::CompileOptions::alloc()->init());
  std::vector<const NS::Object*> names, values;
  for (const auto& [name, value] : settings.macros) {
    names.push_back(string(name));
    values.push_back(string(value));
  }
  options->setPreprocessorMacros(NS::Dictionary::dictionary(values.data(), names.data(), names.size()));
  options->setFastMathEnabled(settings.fastMath);
  options->setEnableLogging(settings.logging);
  Metalloid::setWarningOptions(options.get(), arrayOf(settings.warningOptions));
  if (!settings.languageVersion.empty()) options->setLanguageVersion(versionNamed(settings.languageVersion));
  return options;
}

} // namespace

Program::Program(std::string contents, std::string path, CompileSettings settings)
    : contents_(std::move(contents)), path_(std::move(path)), settings_(std::move(settings)) {
  if (isCompiled(path_) && settings_ != CompileSettings{.logging = settings_.logging})
    throw std::invalid_argument(path_ + " is already compiled, so it takes no options for the compiler");
  const auto pool = newPool();
  MTL::Device* cpu = openDevice("cpu");
  NS::Error* error = nullptr;
  const auto& library = libraries_[cpu] = open(cpu, &error);
  if (error) warnings_ = error->localizedDescription()->utf8String();
  const NS::Array* names = library->functionNames();
  for (size_t i = 0; i < names->count(); ++i)
    if (const auto* name = names->object<NS::String>(i);
        NS::TransferPtr(library->newFunction(name))->functionType() == MTL::FunctionTypeKernel)
      kernelNames_.emplace_back(name->utf8String());
}

MTL::Library* Program::on(MTL::Device* device) {
  const std::lock_guard lock(mutex_);
  auto& library = libraries_[device];
  NS::Error* error = nullptr;
  if (!library) library = open(device, &error);
  return library.get();
}

NS::SharedPtr<MTL::Library> Program::open(MTL::Device* device, NS::Error** error) const {
  MTL::Library* library = nullptr;
  if (isCompiled(path_)) {
    dispatch_data_t data = dispatch_data_create(contents_.data(), contents_.size(), nullptr, nullptr);
    library = device->newLibrary(data, error);
    dispatch_release(data);
    if (!library) throw CompileFailure(path_ + ": " + Failure(*error).what());
  } else {
    library = Metalloid::newLibrary(device, contents_.data(), contents_.size(), path_.c_str(),
                                    arrayOf(settings_.includeFolders), optionsFor(settings_).get(), error);
    if (!library) throw CompileFailure(*error);
  }
  return NS::TransferPtr(library);
}

} // namespace metalloid::calling
