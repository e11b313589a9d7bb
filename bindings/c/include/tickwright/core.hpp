// What `tickwright.hpp` is built on. Include that.

#ifndef TICKWRIGHT_CORE_HPP
#define TICKWRIGHT_CORE_HPP

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "../tickwright.h"

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define TICKWRIGHT_EXCEPTIONS 1
#else
#define TICKWRIGHT_EXCEPTIONS 0
#endif

namespace tickwright {

enum class Status : uint8_t;
struct Detail;
struct Entity;
struct Request;

/// Why a call failed.
class Error : public std::exception {
 public:
  /// This thread's latest error, of which a call has just given the status.
  explicit Error(TwStatus status)
      : status_(static_cast<Status>(status)),
        words_(std::make_shared<Words>(Words{read(tw_error_message), read(tw_error_details)})) {}

  Status status() const noexcept { return status_; }
  /// What is wrong, where, and what to do about it.
  const char *what() const noexcept override { return words_->message.c_str(); }
  /// A JSON object, with what the status says that it has.
  const std::string &details() const noexcept { return words_->details; }

  /// Throws it. Without exceptions, prints it and aborts.
  [[noreturn]] void raise() const {
#if TICKWRIGHT_EXCEPTIONS
    throw *this;
#else
    std::fprintf(stderr, "tickwright: %s\n", what());
    std::abort();
#endif
  }

 private:
  struct Words {
    std::string message, details;
  };

  static std::string read(TwStatus (*from)(char *, size_t, size_t *)) {
    size_t count = 0;
    from(nullptr, 0, &count);
    std::string text(count, '\0');
    from(text.data(), count + 1, &count);
    return text;
  }

  Status status_;
  std::shared_ptr<const Words> words_;
};

/// A value or an error. Taking the value of an error raises it.
template <class T>
class Result;

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  /// Whether the call worked.
  bool ok() const noexcept { return !error_; }
  explicit operator bool() const noexcept { return ok(); }
  /// Only if it did not.
  const Error &error() const { return error_.value(); }
  void value() const {
    if (error_) error_->raise();
  }

 private:
  std::optional<Error> error_;
};

template <class T>
class [[nodiscard]] Result : Result<void> {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : Result<void>(std::move(error)) {}

  using Result<void>::ok;
  using Result<void>::error;
  /// Whether the call worked. Where the answer is a `bool` or may be nothing, `if` would read as a test of
  /// that answer, and so does not compile: use `ok` or `value`.
  template <class U = T, class = std::enable_if_t<!std::is_constructible_v<bool, U>>>
  explicit operator bool() const noexcept {
    return ok();
  }

  T &value() & { return Result<void>::value(), *value_; }
  const T &value() const & { return Result<void>::value(), *value_; }
  T value() && { return Result<void>::value(), std::move(*value_); }
  T *operator->() { return Result<void>::value(), &*value_; }
  const T *operator->() const { return Result<void>::value(), &*value_; }

 private:
  std::optional<T> value_;
};

/// A fixed-point number with 32 bits of fraction, which gives the same bits on every machine.
/// Its operators saturate, as the rules' do.
class Num {
 public:
  constexpr Num() = default;
  constexpr Num(int32_t whole) : bits_(int64_t{whole} * 4294967296) {}
  /// A float would be cut to a whole number: use `num_from_float` or `num_parse`.
  template <class Float, class = std::enable_if_t<std::is_floating_point_v<Float>>>
  Num(Float) = delete;

  /// The number `bits` divided by 2 to the 32nd.
  static constexpr Num from_bits(int64_t bits) {
    Num number;
    number.bits_ = bits;
    return number;
  }
  constexpr int64_t bits() const { return bits_; }
  /// The greatest whole number that is not above it.
  constexpr int32_t to_int() const { return static_cast<int32_t>(bits_ >> 32); }
  /// The nearest double, for drawing. Never feed it back into the simulation.
  constexpr double to_double() const { return static_cast<double>(bits_) / 4294967296.0; }

  friend constexpr bool operator==(Num a, Num b) { return a.bits_ == b.bits_; }
  friend constexpr bool operator!=(Num a, Num b) { return a.bits_ != b.bits_; }
  friend constexpr bool operator<(Num a, Num b) { return a.bits_ < b.bits_; }
  friend constexpr bool operator>(Num a, Num b) { return a.bits_ > b.bits_; }
  friend constexpr bool operator<=(Num a, Num b) { return a.bits_ <= b.bits_; }
  friend constexpr bool operator>=(Num a, Num b) { return a.bits_ >= b.bits_; }
  friend Num operator+(Num a, Num b) { return by(tw_num_add, a, b); }
  friend Num operator-(Num a, Num b) { return by(tw_num_subtract, a, b); }
  friend Num operator*(Num a, Num b) { return by(tw_num_multiply, a, b); }
  friend Num operator/(Num a, Num b) { return by(tw_num_divide, a, b); }
  friend Num operator-(Num a) { return Num() - a; }

 private:
  static Num by(TwStatus (*operation)(TwNum, TwNum, TwNum *), Num a, Num b) {
    TwNum result{};
    operation({a.bits_}, {b.bits_}, &result);
    return from_bits(result.bits);
  }

  int64_t bits_ = 0;
};

/// Items that are lent to a call: a vector, an array, a list in braces, or a pointer and a count.
template <class T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(const T *items, size_t count) : items_(items), count_(count) {}
  constexpr Span(const std::initializer_list<T> &items) : Span(std::data(items), items.size()) {}
  template <class Items, class = std::enable_if_t<std::is_convertible_v<
                             decltype(std::data(std::declval<const Items &>())), const T *>>>
  constexpr Span(const Items &items) : Span(std::data(items), std::size(items)) {}

  constexpr const T *data() const { return items_; }
  constexpr size_t size() const { return count_; }
  constexpr const T *begin() const { return items_; }
  constexpr const T *end() const { return items_ + count_; }
  constexpr const T &operator[](size_t place) const { return items_[place]; }

 private:
  const T *items_ = nullptr;
  size_t count_ = 0;
};

/// The bytes of a text, as for `RulesBuilder::file`.
inline Span<uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t *>(text.data()), text.size()};
}

/// UTF-8 that is lent to a call. It ends at its first NUL.
class Text {
 public:
  constexpr Text(const char *text) : text_(text) {}
  Text(const std::string &text) : text_(text.c_str()) {}
  constexpr const char *c_str() const { return text_; }

 private:
  const char *text_;
};

/// Something that the rules define, as it is lent to a call: an id, or a name to look up.
template <class Id>
class Name {
 public:
  constexpr Name(Id id) : id_(id) {}
  constexpr Name(const char *text) : text_(text ? text : "") {}
  Name(const std::string &text) : text_(text.c_str()) {}

  constexpr Id id() const { return id_; }
  constexpr const char *text() const { return text_; }

  /// Its id, from rules or a world.
  template <class From>
  Result<Id> resolve(const From &from) const {
    if (!text_) return id_;
    auto found = from.id(Id::kind, text_);
    if (!found) return found.error();
    return Id{found->bits};
  }

 private:
  Id id_{};
  const char *text_ = nullptr;
};

/// One of the game's functions. If it throws, the call that needed it fails.
using Function = std::function<Num(Span<Num>)>;

/// Says whether a request may run, given its details. It may read the server's world. If it throws,
/// the rest of the tick's requests are rejected, and `step_with` throws that once the step is over.
using Permission = const std::function<bool(const Request &, Span<Detail>)> &;

namespace detail {

/// A handle of the C library's, which may be this object's to free.
class Object {
 public:
  Object(Object &&other) noexcept : handle_(other.handle_), owns_(other.owns_) { other.handle_ = 0; }
  Object &operator=(Object &&other) noexcept {
    Object taken(std::move(other));
    std::swap(handle_, taken.handle_);
    std::swap(owns_, taken.owns_);
    return *this;
  }
  ~Object() {
    if (owns_) tw_free(handle_);
  }

  /// For calling the C library directly.
  uint64_t handle() const noexcept { return handle_; }

 protected:
  Object() = default;
  Object(uint64_t handle, bool owns) : handle_(handle), owns_(owns) {}

 private:
  uint64_t handle_ = 0;
  bool owns_ = false;
};

/// The bytes of a command. Only a long one is on the heap.
class Calls {
 public:
  /// For calling the C library directly. It lasts as long as this does.
  TwCommand raw() const {
    return {const_cast<uint8_t *>(spill_.empty() ? room_ : spill_.data()), size_, size_};
  }

 protected:
  template <class... Parts>
  void add_call(const Parts &...parts) {
    (put(parts), ...);
  }

 private:
  void append(const void *bytes, size_t count) {
    if (size_ + count > sizeof room_) {
      if (spill_.empty()) spill_.assign(room_, room_ + size_);
      spill_.resize(size_ + count);
      if (count) std::memcpy(spill_.data() + size_, bytes, count);
    } else if (count) {
      std::memcpy(room_ + size_, bytes, count);
    }
    size_ += count;
  }

  template <class Word>
  void put_word(Word word) {
    uint8_t bytes[sizeof word];
    for (size_t place = 0; place < sizeof word; place++)
      bytes[place] = static_cast<uint8_t>(word >> 8 * place);
    append(bytes, sizeof word);
  }

  void put(uint32_t count) { put_word(count); }
  void put(Num number) { put_word(static_cast<uint64_t>(number.bits())); }
  void put(Text text) { put(bytes_of(text.c_str() ? text.c_str() : "")); }
  void put(Span<uint8_t> bytes) {
    put(static_cast<uint32_t>(bytes.size()));
    append(bytes.data(), bytes.size());
  }
  template <class T>
  void put(Span<T> items) {
    put(static_cast<uint32_t>(items.size()));
    for (const T &item : items) put(item);
  }
  template <class Id>
  void put(Name<Id> name) {
    put_word(name.id().bits);
    if (!name.id().bits) put(Text(name.text()));
  }
  /// An enum, an entity or a handle.
  template <class T>
  void put(const T &value) {
    if constexpr (std::is_enum_v<T>) {
      put(static_cast<uint32_t>(value));
    } else if constexpr (std::is_same_v<T, Entity>) {
      put(value.bits);
    } else {
      put_word(value.serial);
      put(value.entity);
    }
  }

  uint8_t room_[128] = {};
  size_t size_ = 0;
  std::vector<uint8_t> spill_;
};

// Each of these makes a call, and wraps its result. `Raw` is C's type for `T`, with the same layout.

inline Result<void> done(TwStatus status) {
  if (status != TW_STATUS_OK) return Error(status);
  return {};
}

template <class T, class Raw, class Call>
Result<T> value(Call call) {
  static_assert(sizeof(T) == sizeof(Raw));
  T out{};
  if (TwStatus status = call(reinterpret_cast<Raw *>(&out))) return Error(status);
  return out;
}

template <class T, class Raw, class Call>
Result<std::optional<T>> maybe(Call call) {
  T out{};
  TwStatus status = call(reinterpret_cast<Raw *>(&out));
  if (status == TW_STATUS_NOTHING) return std::optional<T>();
  if (status != TW_STATUS_OK) return Error(status);
  return std::optional<T>(out);
}

template <class T, class Raw, class Call>
Result<T> object(Call call) {
  Raw out = 0;
  if (TwStatus status = call(&out)) return Error(status);
  return T(out);
}

template <class Raw, class Items, class Call>
Result<void> fill(Items &into, Call call) {
  size_t count = 0;
  into.resize(into.capacity());
  TwStatus status;
  while ((status = call(reinterpret_cast<Raw *>(into.data()), into.size(), &count)) ==
         TW_STATUS_SHORT_BUFFER) {
    into.resize(count + 1);
  }
  into.resize(status == TW_STATUS_OK ? count : 0);
  return done(status);
}

template <class T, class Raw, class Call>
Result<std::vector<T>> list(Call call) {
  std::vector<T> all;
  if (auto filled = fill<Raw>(all, call); !filled) return filled.error();
  return Result<std::vector<T>>(std::move(all));
}

template <class Call>
Result<std::string> text(Call call) {
  std::string all;
  if (auto filled = fill<char>(all, call); !filled) return filled.error();
  return Result<std::string>(std::move(all));
}

}  // namespace detail
}  // namespace tickwright

#endif
