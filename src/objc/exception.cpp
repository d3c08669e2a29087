#include "objc/exception.hpp"

#include "objc/object.hpp"
#include "objc/pool.hpp"
#include "objc/selector.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <unwind.h>

#include <mutex>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the C++ ABI's
namespace metalloid::objc {
namespace {

std::atomic<objc_uncaught_exception_handler> uncaughtHandler = nullptr;
std::atomic<objc_exception_preprocessor> preprocessor = nullptr;
std::atomic<void (*)(id)> mutationHandler = nullptr;
std::atomic<std::terminate_handler> nextTerminateHandler = nullptr;

template <class Predicate> bool isOfClass(void* object, Predicate matches) {
  for (Class cls = object_getClass(static_cast<id>(object)); cls; cls = cls->superclass)
    if (matches(cls)) return true;
  return false;
}

// What a thrown `id` points to. It lets C++'s `catch (NSException*)` match by the object's class.
struct ThrownObjectType : abi::__class_type_info {
  ThrownObjectType() : __class_type_info(typeid(objc_object).name()) {}

  using __class_type_info::__do_upcast;
  bool __do_upcast(const __class_type_info* wanted, void** object) const override {
    const std::string_view mangled = wanted->name();
    const std::string_view name = mangled.substr(mangled.find_first_not_of("0123456789"));
    return isOfClass(*object, [&](Class cls) { return name == class_getName(cls); });
  }
};

const std::type_info& thrownType() {
  static const ThrownObjectType pointee;
  static const abi::__pointer_type_info pointer(typeid(id).name(), 0, &pointee);
  return pointer;
}

void reportUncaught() {
  if (abi::__cxa_current_exception_type() == &thrownType()) {
    try {
      throw;
    } catch (id exception) {
      if (const auto handler = uncaughtHandler.load()) handler(exception);
      fmt::print(stderr, "*** Terminating app due to uncaught exception {}\n", describeException(exception));
    }
  }
  if (const auto next = nextTerminateHandler.load()) next();
}

} // namespace

// The type of a @catch clause. Clang writes these itself, and takes only the table of virtual functions from here.
struct OBJC_VISIBLE CatchClause : std::type_info {
  bool __do_catch(const std::type_info* thrown, void** object, unsigned outer) const override;

  Class caught; // Null for `id`.
};

bool CatchClause::__do_catch(const std::type_info* thrown, void** object, unsigned /*outer*/) const {
  return thrown == &thrownType() && (!caught || isOfClass(*object, [&](Class cls) { return cls == caught; }));
}

void raise(const char* name, std::string_view reason) {
  objc_exception_throw(send(objc_getClass("NSException"), "exceptionWithName:reason:userInfo:"_sel, makeString(name),
                            makeString(reason), nullptr));
}

void raiseUnrecognized(id receiver, SEL selector) {
  const bool isClass = object_isClass(receiver);
  raise("NSInvalidArgumentException", fmt::format("{}[{} {}]: unrecognized selector sent to {} {}", isClass ? '+' : '-',
                                                  object_getClassName(receiver), sel_getName(selector),
                                                  isClass ? "class" : "instance", fmt::ptr(receiver)));
}

std::string describeException(id exception) {
  const Pool pool;
  if (!send<BOOL>(exception, "isKindOfClass:"_sel, objc_getClass("NSException")))
    return fmt::format("of class '{}': {}", object_getClassName(exception), descriptionOf(exception));
  return fmt::format("'{}', reason: '{}'", descriptionOf(send(exception, "name"_sel)),
                     descriptionOf(send(exception, "reason"_sel)));
}

} // namespace metalloid::objc

using namespace metalloid::objc;

extern "C" {

OBJC_VISIBLE extern const void* const objc_ehtype_vtable[8]
    __attribute__((alias("_ZTVN9metalloid4objc11CatchClauseE")));
OBJC_VISIBLE extern const void* const OBJC_EHTYPE_id[] = {static_cast<const void*>(objc_ehtype_vtable + 2), "id",
                                                          nullptr};

_Unwind_Reason_Code __gxx_personality_v0(int, _Unwind_Action, uint64_t, _Unwind_Exception*, _Unwind_Context*);

OBJC_VISIBLE _Unwind_Reason_Code __objc_personality_v0(int version, _Unwind_Action actions, uint64_t kind,
                                                       _Unwind_Exception* exception, _Unwind_Context* context) {
  return __gxx_personality_v0(version, actions, kind, exception, context);
}
}
// NOLINTEND(bugprone-reserved-identifier)

void objc_exception_throw(id exception) {
  // Not before now, so that a program without Objective-C keeps its handler.
  static std::once_flag reporting;
  std::call_once(reporting, [] { nextTerminateHandler = std::set_terminate(reportUncaught); });

  if (const auto preprocess = preprocessor.load()) exception = preprocess(exception);
  id* thrown = new (abi::__cxa_allocate_exception(sizeof(id))) id(objc_retain(exception));
  // Without ARC, a handler may use the object after its @catch has ended.
  const auto letGo = [](void* held) { objc_autorelease(*static_cast<id*>(held)); };
  abi::__cxa_throw(static_cast<void*>(thrown), const_cast<std::type_info*>(&thrownType()), letGo);
}

void objc_exception_rethrow() { throw; }
void objc_terminate() { std::terminate(); }
id objc_begin_catch(void* record) { return static_cast<id>(abi::__cxa_begin_catch(record)); }
void objc_end_catch() { abi::__cxa_end_catch(); }

objc_uncaught_exception_handler objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler) {
  return uncaughtHandler.exchange(handler);
}

objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor replacement) {
  return preprocessor.exchange(replacement);
}

void objc_setEnumerationMutationHandler(void (*handler)(id collection)) { mutationHandler = handler; }

void objc_enumerationMutation(id collection) {
  if (const auto handler = mutationHandler.load()) return handler(collection);
  raise("NSGenericException", fmt::format("*** Collection <{}: {}> was mutated while being enumerated.",
                                          object_getClassName(collection), fmt::ptr(collection)));
}
