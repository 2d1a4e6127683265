// Instantiates much of the standard library several times over, so that with debug
// info a short source makes a module as large as those of real C++ projects.
#include <algorithm>
#include <array>
#include <functional>
#include <future>
#include <iomanip>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <unordered_set>
#include <vector>

template <int Axes> struct Depot {
  std::array<float, Axes> place;
  std::wstring label;
  bool operator==(const Depot &other) const { return label == other.label; }
  bool operator<(const Depot &other) const { return place < other.place; }
};

template <int Axes> class Network {
  using Stop = Depot<Axes>;
  struct Hash {
    size_t operator()(const Stop &stop) const { return std::hash<std::wstring>{}(stop.label); }
  };
  std::multimap<Stop, std::pair<Stop, double>> roads;
  std::list<std::unique_ptr<Stop>> stops;

public:
  void grow(std::mt19937 &random, const std::wstring &label) {
    auto stop = std::make_unique<Stop>();
    std::normal_distribution<float> spread;
    std::generate(stop->place.begin(), stop->place.end(), [&] { return spread(random); });
    stop->label = label;
    for (const auto &old : stops)
      roads.insert({*old, {*stop, spread(random)}});
    stops.push_back(std::move(stop));
  }

  std::vector<Stop> tour() const {
    std::priority_queue<std::pair<double, Stop>> open;
    std::unordered_set<Stop, Hash> seen;
    std::vector<Stop> order;
    for (open.emplace(0, *stops.front()); !open.empty(); open.pop()) {
      auto [cost, here] = open.top();
      if (!seen.insert(here).second)
        continue;
      order.push_back(here);
      for (auto [road, end] = roads.equal_range(here); road != end; ++road)
        open.emplace(cost - road->second.second, road->second.first);
    }
    std::stable_sort(order.begin(), order.end());
    return order;
  }
};

template <int Axes> void report(std::wostream &out, const std::wstring &labels) {
  static const std::wregex word(L"\\w+");
  std::mt19937 random(Axes);
  Network<Axes> network;
  for (std::wsregex_iterator match(labels.begin(), labels.end(), word), end; match != end; ++match)
    network.grow(random, match->str());
  for (const auto &stop : std::async(std::launch::deferred, [&] { return network.tour(); }).get())
    out << std::setw(Axes) << stop.label;
  if constexpr (Axes > 1)
    report<Axes - 1>(out, labels);
}

int main() {
  std::wostringstream out;
  report<6>(out, L"north south east west");
  return out.str().empty();
}
