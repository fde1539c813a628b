# The front door: CMake builds, Maven packages.

# GPU architectures, separated by semicolons; by default this machine's GPU, or else 90 (H100).
ARCH ?= $(or $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
                     | grep -Em1 '^[0-9]+\.[0-9]$$' | tr -d .),90)

ENV := $(or $(realpath .env),$(CURDIR)/.env)
COMPILERS := $(ENV)/bin/x86_64-conda-linux-gnu
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

export PATH := $(ENV)/bin:$(PATH)
export JAVA_HOME := $(ENV)/lib/jvm
export CCACHE_BASEDIR := $(CURDIR)

# Maven trusts the system's certificates, which include a company proxy's; the JDK in .env does not.
TRUST_STORE := $(firstword $(wildcard /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts))
export MAVEN_OPTS := $(addprefix -Djavax.net.ssl.trustStore=,$(TRUST_STORE)) $(MAVEN_OPTS)
MVN := mvn --batch-mode --no-transfer-progress --file java/pom.xml

.PHONY: setup configure natives jars test test-cpp test-java clean

setup: .env/.ready

.env/.ready: environment.yml
	$(if $(CONDA),,$(error No micromamba, mamba or conda found; get one from https://conda-forge.org/download))
	@echo "== Installing compilers and libraries into .env"
	rm -rf .env
	$(CONDA) env create --yes --prefix "$(CURDIR)/.env" --file environment.yml
	touch $@

configure: setup
	@cmake -S . -B build -G Ninja --log-level=WARNING \
	  -DCMAKE_PREFIX_PATH="$(ENV)" -DCMAKE_CUDA_ARCHITECTURES="$(ARCH)" \
	  -DCMAKE_C_COMPILER="$(COMPILERS)-gcc" -DCMAKE_CXX_COMPILER="$(COMPILERS)-g++" \
	  -DCMAKE_CUDA_COMPILER="$(ENV)/bin/nvcc" -DCMAKE_CUDA_HOST_COMPILER="$(COMPILERS)-g++" \
	  -DCMAKE_EXE_LINKER_FLAGS="-L$(ENV)/lib" \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache

natives: configure
	cmake --build build --target upsweep_natives

jars: natives
	$(MVN) --quiet -DskipTests package

test: test-cpp test-java

test-cpp: configure
	cmake --build build --target upsweep_tests
	build/tests/upsweep_tests --gtest_brief=1 --gtest_filter='*$(FILTER)*'

test-java: natives
	$(MVN) $(if $(FILTER),-Dtest='*$(FILTER)*') package

clean:
	rm -rf build dist java/*/target
