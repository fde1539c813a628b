# The front door: CMake builds, Maven packages.

# This machine's GPU, or else 90 (H100).
OWN_ARCH := $(or $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
                         | grep -Em1 '^[0-9]+\.[0-9]$$' | tr -d .),90)
# Machine code for each, and PTX of the last for GPUs yet to come.
RELEASE_ARCH := 75-real;80-real;86-real;90-real;100-real;120
# GPU architectures, separated by semicolons. Each choice has a build folder of its own.
ARCH ?= $(if $(filter release install,$(MAKECMDGOALS)),$(RELEASE_ARCH),$(OWN_ARCH))
BUILD := $(strip $(if $(filter $(OWN_ARCH),$(ARCH)),build, \
           build-$(if $(filter $(RELEASE_ARCH),$(ARCH)),release,$(subst ;,_,$(ARCH)))))

# Sanitizers for test-cpp, as -fsanitize names them. The build is then for the CPU only.
SANITIZE ?=
BUILD := $(if $(SANITIZE),build/$(shell echo '$(SANITIZE)' | tr , -),$(BUILD))

# Where `make release` leaves its files, and where `make install` puts the C++ package.
RELEASE := $(CURDIR)/dist/release
override PREFIX := $(or $(value PREFIX),$(HOME)/.local)
export RELEASE PREFIX

# The JDK that runs the Java tests (17 by default) or the benchmarks and the bundle (25).
JDK ?=

# Selects tests or benchmarks. Recipes read it from the environment, so that it stays text.
override FILTER := $(value FILTER)
export FILTER

ifneq ($(shell pwd -P | tr -dc '[:space:]"'\''`$$\\&;,:()<>|*?[]\043%=' | wc -c),1)
$(error The compilers cannot work in "$(CURDIR)": move the checkout to a path without spaces or \
  punctuation other than . _ - + @)
endif
ifneq ($(filter-out 17 25,$(JDK)),)
$(error JDK must be 17 or 25)
endif

ENV := $(or $(realpath .env),$(CURDIR)/.env)
COMPILERS := $(ENV)/bin/x86_64-conda-linux-gnu
JDK_17 := $(ENV)/lib/jvm
JDK_25 := $(ENV)/envs/jdk-25/lib/jvm
JDK_HOME := $(JDK_$(or $(JDK),25))
TEST_JDK_HOME := $(JDK_$(or $(JDK),17))

# An activated shell may know these tools only as functions, and then sets the two variables.
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) \
                     $(MAMBA_EXE) $(CONDA_EXE))
# The one command line that all three read alike, and that uses no channel of the user's.
CREATE = $(or $(CONDA),$(error No micromamba, mamba or conda found; get one from \
  https://conda-forge.org/download)) create --yes --quiet --override-channels --channel conda-forge
PACKAGES = $(shell sed -n '/^dependencies:/,$$ s/^  - \([^ ]*\).*/"\1"/p' environment.yml)

export PATH := $(ENV)/bin:$(PATH)
export JAVA_HOME := $(JDK_17)
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1
export UPSWEEP_NVRTC ?= $(ENV)/lib
export UPSWEEP_AGENT := $(CURDIR)/dist/upsweep-agent.jar
export UPSWEEP_CACHE ?= $(CURDIR)/build/kernel-cache

# Maven trusts the system's certificates, which include a company proxy's; the JDK in .env does not.
TRUST_STORE := $(firstword $(wildcard /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts))
export MAVEN_OPTS := $(addprefix -Djavax.net.ssl.trustStore=,$(TRUST_STORE)) $(MAVEN_OPTS)
MAVEN := mvn --batch-mode --no-transfer-progress
MVN := $(MAVEN) --file java/pom.xml -Dupsweep.natives=$(CURDIR)/$(BUILD)/natives
MVN_SPARK := $(MVN) --activate-profiles spark --projects :upsweep-spark --also-make
SHIPPED := --projects '!:upsweep-benchmarks,!:real-jcuda-tests'
COLLECT_JARS := mkdir -p dist/lib && rm -f dist/lib/*.jar && cp java/*/target/*.jar dist/lib \
  && cp java/agent/target/agent/upsweep-agent.jar dist

.PHONY: setup configure natives jars all-java demo test test-cpp test-java test-package \
  test-jni test-soak test-samples test-spark test-docs spark spark-demo bench chart dist release \
  install bundle lint format clean
.DELETE_ON_ERROR:
# Ninja uses every core, and two of them must not share a build folder.
.NOTPARALLEL:

setup: .env/.ready

# The stamp is a copy of environment.yml, so that a checkout which only touches it reinstalls nothing.
.env/.ready: environment.yml
ifneq ($(file <environment.yml),$(file <.env/.ready))
	@echo "== Installing compilers and libraries into .env (a download of about 1 GB)"
	@rm -rf .env
	@$(CREATE) --prefix "$(CURDIR)/.env" $(PACKAGES)
endif
	@cp $< $@

$(JDK_17)/release: | setup ;

$(JDK_25)/release: | setup
	@echo "== Installing JDK 25 into .env"
	@$(CREATE) --prefix "$(ENV)/envs/jdk-25" openjdk=25

build/tools/.ready: tools/pom.xml | setup
	@rm -rf $(@D)
	$(MAVEN) --quiet --file $<
	@touch $@

configure: setup
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING \
	  $(if $(SANITIZE),-DUPSWEEP_SANITIZE=$(SANITIZE) --no-warn-unused-cli,-DUPSWEEP_PORTABLE=ON) \
	  -DCMAKE_PREFIX_PATH="$(ENV)" -DCMAKE_CUDA_ARCHITECTURES="$(ARCH)" \
	  -DCMAKE_C_COMPILER="$(COMPILERS)-gcc" -DCMAKE_CXX_COMPILER="$(COMPILERS)-g++" \
	  -DCMAKE_CUDA_COMPILER="$(ENV)/bin/nvcc" -DCMAKE_CUDA_HOST_COMPILER="$(COMPILERS)-g++" \
	  -DCMAKE_EXE_LINKER_FLAGS="-L$(ENV)/lib" \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache

natives: configure
	cmake --build $(BUILD) --target upsweep_natives

jars: natives
	@echo "== Packaging the jars into dist/lib"
	@$(MVN) --quiet -Dmaven.test.skip $(SHIPPED) package
	@$(COLLECT_JARS)

demo: jars
	@for sample in $(patsubst %,samples/%.java,RunningTotal SortWithJCudpp SparseMultiply); do \
	  echo "== $$sample"; \
	  java --enable-native-access=ALL-UNNAMED -cp 'dist/lib/*' "$$sample" || exit; \
	done

test: test-cpp test-java $(if $(FILTER),,test-package test-samples test-soak test-spark test-docs)

test-cpp: configure
	cmake --build $(BUILD) --target upsweep_tests
	$(BUILD)/tests/upsweep_tests --gtest_brief=1 --gtest_filter="*$$FILTER*$(if $(SANITIZE),-*Large*)"

test-java: natives $(TEST_JDK_HOME)/release
	CXX=$(COMPILERS)-g++ $(MVN) -Djvm=$(TEST_JDK_HOME)/bin/java $(if $(FILTER),-Dtest="*$$FILTER*") package

test-package: jars
	cmake --build $(BUILD) --target upsweep_shared
	ctest --test-dir $(BUILD) --output-on-failure --tests-regex package
	CC=$(COMPILERS)-gcc tests/package/loading.sh
	CC=$(COMPILERS)-gcc tests/package/install.sh '$(ARCH)'

test-samples: jars
	tests/samples/test.sh
	tests/agent/test.sh

test-soak: jars
	CLASSPATH='dist/lib/*' tests/soak/run.sh java 6

test-jni: natives $(TEST_JDK_HOME)/release
	CXX=$(COMPILERS)-g++ tests/jni/check.sh $(MVN) -Djvm=$(TEST_JDK_HOME)/bin/java package

test-docs: spark
	CC=$(COMPILERS)-gcc CXX=$(COMPILERS)-g++ tests/docs/examples.sh
	tests/docs/links.sh

# Spark is a large download, so only these three targets and test-docs touch java/spark.
spark: jars
	@echo "== Packaging java/spark into dist/lib"
	@$(MVN_SPARK) --quiet -Dmaven.test.skip package
	@$(COLLECT_JARS)

test-spark: natives $(TEST_JDK_HOME)/release
	$(MVN_SPARK) -Djvm=$(TEST_JDK_HOME)/bin/java -Dtest='io/upsweep/spark/*Test' package

spark-demo: spark
	@SPARK_LOCAL_IP=127.0.0.1 java @java/spark/jvm.options -Xmx6g \
	  -Dlog4j2.configurationFile=java/spark/src/test/resources/log4j2.properties \
	  -cp "dist/lib/*:$$(cat java/spark/target/spark.classpath)" samples/spark/RunningSumOnSpark.java

# The natives, and every jar and class, tests and benchmarks included.
all-java: natives
	@echo "== Compiling the Java modules"
	@$(MVN) --quiet -DskipTests package
	@$(COLLECT_JARS)

# Of a case that is in several of these files, the last counts.
RATIOS ?= ratios.tsv

chart: all-java
	@java -cp 'benchmarks/java/target/*' io.upsweep.bench.Overview docs/ratios.svg $(RATIOS)

bench: all-java $(JDK_HOME)/release
	cmake --build $(BUILD) --target upsweep_benchmarks
	@$(JDK_HOME)/bin/java --enable-native-access=ALL-UNNAMED \
	  -cp 'benchmarks/java/target/*:dist/lib/*' io.upsweep.bench.Main \
	  $(BUILD)/benchmarks/upsweep_benchmarks "$$FILTER"

dist: jars
	cmake --build $(BUILD) --target upsweep_shared
	@cmake --install $(BUILD) --prefix "$(CURDIR)/dist" --strip >/dev/null

release: natives
	cmake --build $(BUILD) --target upsweep_shared
	@echo "== Packaging a release for $(ARCH) into $$RELEASE"
	@rm -rf "$$RELEASE/jars" "$$RELEASE/docs" "$$RELEASE/cpp" java/*/target/release
	@mkdir -p "$$RELEASE/jars" "$$RELEASE/docs"
	@cmake --install $(BUILD) --prefix "$$RELEASE/cpp" --strip >/dev/null
	@tools/check-portable "$$RELEASE/cpp"
	@$(MVN) --quiet --activate-profiles release,spark $(SHIPPED) \
	  $(if $(filter install,$(MAKECMDGOALS)),install,verify)
	@cp java/*/target/release/*.jar java/agent/target/release/agent/*.jar "$$RELEASE/jars"
	@cd "$$RELEASE" && mv jars/upsweep-agent.jar . \
	  && find jars -name '*-sources.jar' -o -name '*-javadoc.jar' | xargs mv --target-directory=docs

# Maven has installed the jars as the last step of the release.
install: release
	@cmake --install $(BUILD) --prefix "$$PREFIX" --strip >/dev/null
	@echo "== Installed the jars in the local Maven repository, and the C++ package in $$PREFIX"

bundle: all-java build/tools/.ready $(JDK_HOME)/release
	cmake --build $(BUILD) --target upsweep_tests upsweep_benchmarks
	@echo "== Packing the bundle"
	@STRIP=$(COMPILERS)-strip tools/bundle $(JDK_HOME) $(BUILD)

lint: configure build/tools/.ready
	@BUILD=$(BUILD) tools/lint

format: build/tools/.ready
	@tools/lint --format

clean:
	rm -rf build build-* dist java/*/target benchmarks/java/target tests/real-jcuda/target
