#include "foundation/ids.hpp"

#import <Foundation/NSNotification.h>
#include <objc/runtime.h>

#include <list>

using namespace metalloid::runtime;

namespace {

using Handler = void (^)(NSNotification*);

// An observer is held weakly, since programs need not remove one before it ends.
struct Observation {
  Observation(id who, SEL message, NSString* wanted, id from)
      : selector(message), name(holdCopy(wanted)), sender(from) {
    objc_storeWeak(&observer, who);
  }
  Observation(const Observation&) = delete;
  ~Observation() { objc_storeWeak(&observer, nil); }

  id observer = nil;
  SEL selector;
  Ref<NS::Object> name;
  const void* sender;
  Ref<NS::Object> owned; // the observer, if the centre made it
};

} // namespace

@implementation NSNotification

+ (instancetype)notificationWithName:(NSNotificationName)name object:(id)object userInfo:(NSDictionary*)userInfo {
  NSNotification* notification = [[self new] autorelease];
  notification->_name = [name copy];
  notification->_object = [object retain];
  notification->_userInfo = [userInfo copy];
  return notification;
}

- (void)dealloc {
  [_name release];
  [_object release];
  [_userInfo release];
  [super dealloc];
}

@end

@interface MetalloidBlockObserver : NSObject
@property(copy) Handler handler;
@end

@implementation MetalloidBlockObserver

- (void)dealloc {
  [_handler release];
  [super dealloc];
}

- (void)receive:(NSNotification*)notification {
  _handler(notification);
}

@end

@implementation NSNotificationCenter {
  std::list<Observation> _observations;
}

+ (NSNotificationCenter*)defaultCenter {
  static NSNotificationCenter* const center = [NSNotificationCenter new];
  return center;
}

- (void)addObserver:(id)observer selector:(SEL)selector name:(NSNotificationName)name object:(id)object {
  @synchronized(self) {
    _observations.emplace_back(observer, selector, name, object);
  }
}

- (id<NSObject>)addObserverForName:(NSNotificationName)name
                            object:(id)object
                             queue:(id)queue
                        usingBlock:(Handler)block {
  MetalloidBlockObserver* observer = [[MetalloidBlockObserver new] autorelease];
  observer.handler = notNil(block, "block");
  @synchronized(self) {
    _observations.emplace_back(observer, @selector(receive:), name, object).owned = hold(observer);
  }
  return observer;
}

- (void)removeObserver:(id)observer {
  [self removeObserver:observer name:nil object:nil];
}

// An observer that is being deallocated reads as nil already.
- (void)removeObserver:(id)observer name:(NSNotificationName)name object:(id)object {
  @synchronized(self) {
    _observations.remove_if([&](Observation& entry) {
      const id current = objc_loadWeak(&entry.observer);
      return !current ||
             (current == observer && (!name || [name isEqual:asId(entry.name)]) && (!object || object == entry.sender));
    });
  }
}

- (void)postNotification:(NSNotification*)notification {
  notNil(notification, "notification");
  std::vector<std::pair<id, SEL>> receivers;
  @synchronized(self) {
    for (Observation& entry : _observations)
      if ((!entry.name || [notification.name isEqual:asId(entry.name)]) &&
          (!entry.sender || entry.sender == notification.object))
        receivers.emplace_back(objc_loadWeak(&entry.observer), entry.selector);
  }
  for (const auto& [observer, selector] : receivers) [observer performSelector:selector withObject:notification];
}

- (void)postNotificationName:(NSNotificationName)name object:(id)object {
  [self postNotificationName:name object:object userInfo:nil];
}

- (void)postNotificationName:(NSNotificationName)name object:(id)object userInfo:(NSDictionary*)userInfo {
  [self postNotification:[NSNotification notificationWithName:name object:object userInfo:userInfo]];
}

@end
