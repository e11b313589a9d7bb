// The methods of `tickwright.hpp` that take code of the game's. Include that.

#ifndef TICKWRIGHT_BY_HAND_HPP
#define TICKWRIGHT_BY_HAND_HPP

namespace tickwright {

inline Result<void> RulesBuilder::function(Text name, uint8_t arguments, uint32_t version, Function body) {
  auto call = [](void *context, const TwNum *given, size_t count, TwNum *out) noexcept {
#if TICKWRIGHT_EXCEPTIONS
    try {
#endif
      out->bits = (*static_cast<Function *>(context))({reinterpret_cast<const Num *>(given), count}).bits();
      return true;
#if TICKWRIGHT_EXCEPTIONS
    } catch (...) {
      return false;
    }
#endif
  };
  auto release = [](void *context) noexcept { delete static_cast<Function *>(context); };
  TwFunction given = body ? static_cast<TwFunction>(call) : nullptr;
  return detail::done(tw_rules_builder_function(handle(), name.c_str(), arguments, version, given,
                                                new Function(std::move(body)), release));
}

inline Result<void> Server::step_with(Permission allows) {
  struct Asking {
    Permission allows;
    std::exception_ptr thrown;
  } asking{allows, {}};
  auto call = [](void *context, const TwRequest *request, const TwDetail *details, size_t count) noexcept {
    auto &it = *static_cast<Asking *>(context);
#if TICKWRIGHT_EXCEPTIONS
    try {
#endif
      return !it.thrown && it.allows(*reinterpret_cast<const Request *>(request),
                                     {reinterpret_cast<const Detail *>(details), count});
#if TICKWRIGHT_EXCEPTIONS
    } catch (...) {
      it.thrown = std::current_exception();
      return false;
    }
#endif
  };
  auto done = detail::done(
      tw_server_step_with(handle(), allows ? static_cast<TwPermission>(call) : nullptr, &asking));
  if (asking.thrown) std::rethrow_exception(asking.thrown);
  return done;
}

}  // namespace tickwright

#endif
